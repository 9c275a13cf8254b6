#!/bin/bash
# hosts.sh COUNT COMMAND...
# Runs COMMAND in a new temporary folder, where mpirun finds hosts h1, h2... of 4 slots each.
# The hosts are network namespaces on a bridge that nothing outside can reach, and all of it
# vanishes with COMMAND. Exits with 77, which ctest reports as skipped, if they can't be made.
set -euo pipefail

if [[ ! -v MRMPI_TEST_HOSTS ]]; then
  if ! command -v ip >/dev/null || ! unshare --net --mount true; then
    echo "skipped: making hosts needs root and iproute2"
    exit 77
  fi
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  chmod 755 "$folder" # munged insists.
  MRMPI_TEST_HOSTS=$1 unshare --net --mount --wd="$folder" "$(realpath "$0")" "${@:2}"
  exit
fi

subnet=10.77.0
mkdir -p /run/netns
mount -t tmpfs none /run/netns
ip link set lo up
ip link add br0 up type bridge
ip addr add $subnet.254/24 dev br0
printf '127.0.0.1 localhost\n%s %s %s\n' $subnet.254 "$(hostname)" "$(hostname -s)" >hosts
for i in $(seq "$MRMPI_TEST_HOSTS"); do
  ip netns add "h$i"
  ip link add "v$i" master br0 up type veth peer name eth0 netns "h$i"
  ip -n "h$i" addr add "$subnet.$i/24" dev eth0
  ip -n "h$i" link set eth0 up
  ip -n "h$i" link set lo up
  echo "$subnet.$i h$i" >>hosts
  echo "h$i slots=4" >>hostfile
done
mount --bind hosts /etc/hosts

# on-host HOST WORDS... stands in for ssh.
cat >on-host <<'EOF'
#!/bin/sh
host=$1
shift
exec nsenter --net="/run/netns/$host" unshare --uts sh -c "hostname $host; $*"
EOF
chmod +x on-host

export OMPI_MCA_btl=self,vader,tcp OMPI_MCA_btl_tcp_if_include=$subnet.0/24
export OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_plm_rsh_agent=$PWD/on-host OMPI_MCA_plm_rsh_no_tree_spawn=1 # Open MPI 4
export PRTE_MCA_plm_ssh_agent=$PWD/on-host PRTE_MCA_plm_ssh_no_tree_spawn=1 # Open MPI 5
exec "$@"
