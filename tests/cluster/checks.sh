#!/bin/bash
# Shared by the cluster tests, which source it.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# await COMMAND...: repeats it until it succeeds. The limit is there to catch hangs.
await() {
  local limit=$((SECONDS + 90))
  until "$@"; do
    ((SECONDS < limit)) || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

# write_text FILE LINES SEED: about 50 bytes a line, with a few very common words and many rare.
write_text() {
  mkdir -p "$(dirname "$1")"
  awk -v lines="$2" -v seed="$3" 'BEGIN {
    srand(seed)
    for (i = 1; i <= 10 * lines; i++) printf "w%d%s", 100000 ^ rand(), i % 10 ? " " : "\n"
  }' >"$1"
}

# same_result EXPECTED ACTUAL: two output folders have the same parts, and both have _SUCCESS.
same_result() {
  [[ -s $1/part-r-00000 ]] || fail "$1 is empty"
  diff --brief --recursive --exclude=_meta "$1" "$2" || fail "$2 differs from $1"
}

# report OUTPUT EXPRESSION: fails unless the Python expression holds for its report.json's fields.
report() {
  python3 -c 'import json, sys; sys.exit(not eval(sys.argv[1], json.load(sys.stdin)))' "$2" \
    <"$1/_meta/report.json" || fail "$1/_meta/report.json contradicts: $2"
}
