#!/bin/bash
# A job array and a step that depends on it. Counts the words of each numbered folder in INPUT into
# a folder of that number in OUTPUT; once all have succeeded, adds them up in OUTPUT/total.tsv.
#
#   array-example.sh 1-12 news counts -n16
#
# Options after OUTPUT go to sbatch for each task of the array, and for the last step, which runs as
# one task. Prints the last step's job id.
set -euo pipefail

if (($# < 3)); then
  echo "usage: $0 INDEXES INPUT OUTPUT [SBATCH_OPTION...]" >&2
  exit 2
fi
indexes=$1 input=$2 output=$3

array=$(sbatch --parsable --array="$indexes" "${@:4}" \
  "$(dirname "$0")/mrmpi.sbatch" wordcount "$input/%a" "$output/%a")

# A task that is requeued hasn't ended, so afterok waits for its last run.
sbatch --parsable "${@:4}" -N1 -n1 --job-name=total --dependency="afterok:${array%;*}" \
  --kill-on-invalid-dep=yes /dev/stdin "$output" <<'EOF'
#!/bin/bash
set -euo pipefail
export LC_ALL=C
cat "$1"/*/part-r-* |
  awk -F '\t' '{ sum[$1] += $2 } END { for (word in sum) printf "%s\t%.0f\n", word, sum[word] }' |
  sort >"$1/total.tsv.partial"
mv "$1/total.tsv.partial" "$1/total.tsv"
EOF
