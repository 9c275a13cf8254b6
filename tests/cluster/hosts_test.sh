#!/bin/bash
# Four hosts that talk over TCP give what one process gives. Runs under hosts.sh.
set -euo pipefail
# shellcheck source=tests/cluster/checks.sh
source "$(dirname "$0")/checks.sh"

write_text input/a.txt 150000 1
write_text input/b.txt 50000 2

for reducers in 5 1; do
  "$MRMPI" invertedindex --reducers $reducers input local$reducers
  mpirun --hostfile hostfile --map-by node -np 8 \
    "$MRMPI" invertedindex --reducers $reducers input spread$reducers
  same_result local$reducers spread$reducers
  report spread$reducers '{rank["host"] for rank in ranks} == {"h1", "h2", "h3", "h4"}'
done
report spread1 'parts == 1 and len({rank["host"] for rank in ranks if rank["bytes_written"]}) == 4'
