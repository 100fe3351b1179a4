#!/usr/bin/env bash
# Workers as a job array. Each exits once it has had nothing to play for two minutes.
#
#   sbatch --array=1-50 deploy/slurm/workers.sbatch \
#     --coordinator head:7464 --token-file worker.token --allow-programs
#
# The arguments are those of `leitai worker`, which must be on the nodes' PATH.
#SBATCH --job-name=leitai
#SBATCH --array=1-8
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --time=12:00:00
#SBATCH --output=leitai-%A_%a.log
#SBATCH --requeue
# The worker alone is told of the time limit, early enough to finish its games.
#SBATCH --signal=B:TERM@60
set -euo pipefail

exec leitai worker --slots "$SLURM_CPUS_PER_TASK" --label slurm --exit-when-idle 2m "$@"
