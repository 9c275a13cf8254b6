#!/bin/bash
# Runs one mrmpi job. Ahead of the time limit it checkpoints, and goes back into the queue.
#
#   sbatch -N4 -n64 mrmpi.sbatch invertedindex INPUT OUTPUT
#
# MRMPI           the program; default: mrmpi in PATH, or else ./build/bin/mrmpi
# MRMPI_LAUNCHER  default: mpirun; "srun --mpi=pmix" works too
# In a job array, %a in an argument stands for the task's index.
#
#SBATCH --job-name=mrmpi
#SBATCH --signal=B:USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

program=${MRMPI:-$(command -v mrmpi || echo ./build/bin/mrmpi)}
if ! command -v "$program" >/dev/null; then
  echo "mrmpi.sbatch: cannot find ${MRMPI:-mrmpi}; add it to PATH or set MRMPI to its path" >&2
  exit 1
fi
read -ra launcher <<<"${MRMPI_LAUNCHER:-mpirun}"
job=${SLURM_JOB_ID:?submit this script with sbatch}
if [[ -v SLURM_ARRAY_TASK_ID ]]; then
  job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  set -- "${@//%a/$SLURM_ARRAY_TASK_ID}"
fi

# Otherwise srun may kill ranks that are about to exit with 75, and report that instead.
export SLURM_KILL_BAD_EXIT=0
"${launcher[@]}" "$program" "${1:?give a job and its arguments}" --checkpoint "${@:2}" &
ranks=$!

# Slurm signals only this shell. The signal also cuts `wait` short, so wait again.
trap 'kill -USR1 "$ranks"; signalled=true' USR1
signalled=true
while $signalled; do
  signalled=false
  wait "$ranks"
  status=$?
done

if ((status == 75)); then scontrol requeue "$job"; fi
exit "$status"
