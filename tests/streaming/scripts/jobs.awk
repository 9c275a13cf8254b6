# The jobs of jobs.py again. The variable `job` names one.

BEGIN { OFS = "\t"; if (job == "total" || job == "join") FS = "\t" }

job == "words" { for (i = 1; i <= NF; i++) print $i, 1 }
job == "postings" {
  name = ENVIRON["map_input_file"]
  sub(/.*\//, "", name)
  for (i = 1; i <= NF; i++) print $i, name
}
job == "lengths" { print substr($1, 1, 2), length($0) + 1, $2 }

job == "total" || job == "join" {
  if (open && $1 != key) { print key, result; open = 0 }
  result = !open ? $NF : job == "total" ? result + $NF : result "," $NF
  key = $1
  open = 1
}
END { if (open) print key, result }
