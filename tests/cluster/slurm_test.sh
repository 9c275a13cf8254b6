#!/bin/bash
# The scripts in slurm/ and the launch checks, on a real Slurm. Runs under hosts.sh and slurm.sh.
set -euo pipefail
# shellcheck source=tests/cluster/checks.sh
source "$(dirname "$0")/checks.sh"
scripts=$(dirname "$0")/../../slurm

submit() { sbatch --parsable -N2 -n4 "$scripts/mrmpi.sbatch" "$@"; }
shows() { [[ $(scontrol --oneliner show job "$1") =~ $2 ]]; }
has_ended() { shows "$1" 'JobState=(COMPLETED|FAILED|CANCELLED)'; }

# ends_as JOB STATE STATUS
ends_as() {
  await has_ended "$1"
  shows "$1" "JobState=$2 .* ExitCode=$3:0" || fail "expected $2 $3: $(scontrol show job "$1")"
}

# says_once FILE TEXT
says_once() { [[ $(grep -cF -- "$2" "$1") == 1 ]] || fail "expected '$2' once in: $(cat "$1")"; }

# requeues_and_finishes JOB OUTPUT
requeues_and_finishes() {
  await shows "$1" 'JobState=(PENDING .* Restarts=1|COMPLETED|FAILED)'
  shows "$1" 'JobState=PENDING .* Restarts=1' || fail "not requeued: $(scontrol show job "$1")"
  [[ ! -e $2/_SUCCESS ]] || fail "$2 has _SUCCESS after a stop"
  # Slurm would hold it for two minutes, and its nodes refuse it within the second of its requeue.
  sleep 2
  scontrol update jobid="$1" StartTime=now
  ends_as "$1" COMPLETED 0
}

stops_requeues_and_finishes() {
  job=$(MRMPI=$TEST_JOBS HOLD_UNTIL_STOPPED=$1.held submit held_wordcount --reducers 3 input "$1")
  await test -e "$1.held"
  scancel --batch --signal=USR1 "$job"
  requeues_and_finishes "$job" "$1"
  same_result expected "$1"
  # A rank has 300 MB, of which the default budget is most.
  report "$1" 'resumed and len(ranks) == 4 and 100 << 20 < memory_bytes < 300 << 20'
  report "$1" 'len({rank["host"] for rank in ranks}) == 2'
}

pipeline_continues_from_its_step() {
  seq 20000 | awk '{ print $1 % 3001 "\t" $1 * $1 % 997 }' >links
  "$RECIPES" pagerank --quiet --reducers 3 links ranks-expected
  job=$(MRMPI=$RECIPES FAULT="fsync 1 stop step-10/checkpoint/finished" \
    submit pagerank --reducers 3 links ranks)
  requeues_and_finishes "$job" ranks
  same_result ranks-expected ranks
  report ranks 'resumed and not any(step["counters"]["map_input_records"] for step in steps[:11])'
}

failure_is_the_jobs_state() {
  job=$(submit wordcount missing.txt unwritten)
  ends_as "$job" FAILED 1
  says_once "slurm-$job.out" missing.txt
}

separate_tasks_are_refused() {
  job=$(MRMPI_LAUNCHER=srun submit wordcount input unwritten)
  ends_as "$job" FAILED 2
  says_once "slurm-$job.out" 'srun --mpi=pmix'
  [[ ! -e unwritten ]] || fail "a refused job made its output"
}

one_task_is_accepted() {
  srun -n1 "$MRMPI" wordcount --reducers 3 input srun-n1
  same_result expected srun-n1
  job=$(sbatch --parsable -n4 --wrap "'$MRMPI' wordcount --reducers 3 input alone")
  ends_as "$job" COMPLETED 0
  same_result expected alone
}

array_is_followed_by_its_total() {
  job=$("$scripts/array-example.sh" 1-2 input counts -n2)
  ends_as "$job" COMPLETED 0
  LC_ALL=C sort expected/part-r-* | cmp - counts/total.tsv
}

write_text input/1/a.txt 100000 1
write_text input/2/a.txt 50000 2
"$MRMPI" wordcount --quiet --reducers 3 input expected

stops_requeues_and_finishes under-mpirun
MRMPI_LAUNCHER="srun --mpi=pmix" stops_requeues_and_finishes under-srun
pipeline_continues_from_its_step
failure_is_the_jobs_state
MRMPI_LAUNCHER="srun --mpi=pmix" failure_is_the_jobs_state
separate_tasks_are_refused
one_task_is_accepted
array_is_followed_by_its_total
TMPDIR=$PWD "$scripts/../tests/manual/check_pages.py" "$MRMPI" "$scripts/../docs/guides/slurm.md"
