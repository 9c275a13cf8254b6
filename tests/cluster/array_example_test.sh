#!/bin/bash
# Runs slurm/array-example.sh against an sbatch that notes its arguments and runs the last step.
set -euo pipefail

example=$(realpath "$(dirname "$0")/../../slurm/array-example.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p bin out/1 out/2
printf 'a\t2\n' | tee out/1/part-r-00000 >out/2/part-r-00000
cat >bin/sbatch <<'EOF'
#!/bin/bash
echo "$*" >arguments
if [[ $* == */dev/stdin* ]]; then bash -s out; else echo 7; fi
EOF
chmod +x bin/sbatch
PATH=$work/bin:$PATH

"$example" 1-2 in out -A lab -n16
grep -q -- '-A lab -n16 -N1 -n1 .*afterok:7' arguments
[[ $(<out/total.tsv) == $'a\t4' ]]

# A step that fails leaves the earlier total.
mkdir out/2/part-r-unreadable
echo earlier >out/total.tsv
if "$example" 1-2 in out 2>/dev/null; then exit 1; fi
[[ $(<out/total.tsv) == earlier ]]
