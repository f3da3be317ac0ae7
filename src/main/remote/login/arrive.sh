# Runs on the other machine, in `sh`, as the first thing that comes over the link. It starts the bridge, and first
# installs what is missing. BUILD, NODE_FOLDER, GIT_MAJOR and GIT_MINOR are set before it.
#
# It is one block that ends in `exit`, so the shell has read all of it before it runs, and takes no later byte for a
# command. An install is put together aside and renamed into place, so a failure leaves nothing.
{
  root=$HOME/.spinney-remote
  build=$root/builds/$BUILD
  draft=$root/installing-$$

  say() { printf '\n@spinney %s\n' "$*"; }

  suits() {
    [ -x "$1" ] && "$1" -e '
      const [major, minor] = process.versions.node.split(".").map(Number)
      process.exit(major > 24 || (major === 24 && minor >= 5) ? 0 : 1)' </dev/null >/dev/null 2>&1
  }

  find_node() {
    for node in "$root"/node-*/bin/node "$(command -v node)" /usr/local/bin/node /opt/homebrew/bin/node \
      "$HOME"/.nvm/versions/node/v2[4-9].*/bin/node; do
      suits "$node" && return
    done
    node=
  }

  start() {
    SPINNEY_HOME=$root/data exec "$node" --disable-warning=ExperimentalWarning "$build/out/main/bridge.js"
  }

  version_in() { sed -n 's/^git version \([0-9][0-9.]*[0-9]\).*/\1/p' | tail -n 1; }

  is_recent() {
    rest=${1#*.}
    [ -n "$1" ] && [ $((${1%%.*} * 1000 + ${rest%%.*})) -ge $((GIT_MAJOR * 1000 + GIT_MINOR)) ]
  }

  tidy() {
    rm -rf "$draft"
    rmdir "$root/builds" "$root" 2>/dev/null
  }

  unpack() {
    mkdir "$draft/$1" && say "send $1" && head -c "$2" | (cd "$draft/$1" && tar -xzf - $3)
  }

  find_node
  [ -n "$node" ] && [ -d "$build" ] && start

  git=$(git --version 2>/dev/null | version_in)
  # A newer one may be only on a login's PATH, which is the one that the host uses.
  if ! is_recent "$git"; then
    in_login=$("${SHELL:-sh}" -i -l -c 'git --version' </dev/null 2>/dev/null | version_in)
    git=${in_login:-$git}
  fi
  say "fact system $(uname -s) $(uname -m)"
  say "fact glibc $(getconf GNU_LIBC_VERSION 2>/dev/null)"
  say "fact git $git"
  is_recent "$git" && say "fact recentGit yes"
  say "fact node $node"
  say "fact freeKiB $(df -Pk "$HOME" 2>/dev/null | awk 'NR == 2 { print $4 }')"
  for tool in tar gzip head; do command -v $tool >/dev/null || say "fact lacks $tool"; done
  say lacking
  read -r node_bytes build_bytes || exit 1

  trap tidy EXIT
  trap 'exit 1' HUP INT PIPE TERM
  for left in "$root"/installing-*; do kill -0 "${left##*-}" 2>/dev/null || rm -rf "$left"; done
  (umask 077 && mkdir -p "$root/builds" "$draft") || exit 1
  if [ -z "$node" ]; then
    unpack node "$node_bytes" package/bin/node || exit 1
    node=$draft/node/package/bin/node
  fi
  unpack build "$build_bytes" || exit 1
  chmod +x "$draft"/build/node_modules/node-pty/prebuilds/*/* || exit 1
  (cd "$draft/build" && "$node" --no-warnings -e 'require("node-pty"); require("node:sqlite")' </dev/null) || exit 1

  if [ -d "$draft/node" ]; then
    suits "$root/$NODE_FOLDER/bin/node" || { rm -rf "$root/$NODE_FOLDER" && mv "$draft/node/package" "$root/$NODE_FOLDER"; } || exit 1
    node=$root/$NODE_FOLDER/bin/node
  fi
  [ -d "$build" ] || mv "$draft/build" "$build" || exit 1
  rm -rf "$draft"
  say installed
  start
  exit 1
}
