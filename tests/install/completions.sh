#!/bin/sh
# Asks bash, zsh and fish to complete command lines, with the scripts installed under SHARE.
#
#     completions.sh SHARE      with bankviz on the PATH
# shellcheck disable=SC2016,SC2317 # the other shells expand these; offers_ is called by name
set -eu
export SHARE="$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir headers home
: >own-kernel.cu
export HOME="$work/home" ZDOTDIR="$work/home"
unset XDG_CONFIG_HOME XDG_DATA_HOME

offers_bash() {
    bash -c '. "$SHARE/bash-completion/completions/bankviz"
        read -ra COMP_WORDS <<<"${1//=/ = }"
        [[ $1 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _bankviz
        printf "%s\n" "${COMPREPLY[@]}"' bash "$1"
}

offers_fish() {
    fish -c 'source "$SHARE/fish/vendor_completions.d/bankviz.fish"; complete -C $argv[1]' "$1" |
        cut -f 1 | sed 's/^--[a-z]*=//; s|/$||'
}

# zsh completes only in its line editor. Tab puts all the matches on the line; Ctrl-T saves it.
cat >"$ZDOTDIR/.zshrc" <<'EOF'
fpath=("$SHARE/zsh/site-functions" $fpath)
autoload -U compinit && compinit -u
all-matches() { _main_complete; compstate[insert]=all }
zle -C all-matches complete-word all-matches
record() { print -rl -- ${(z)BUFFER} >$HOME/line; exit }
zle -N record
bindkey '^I' all-matches '^T' record
PS1='ready>'
EOF
offers_zsh() {
    rm -f home/line
    zsh -fc 'zmodload zsh/zpty
        TERM=xterm zpty inner zsh -di
        zpty -r inner screen "*ready>*"
        zpty -wn inner "$1"
        while zpty -r inner screen; do :; done' zsh "$1$(printf '\t\024')"
    sed 's/^--[a-z]*=//; s|[/=]$||' home/line
}

status=0
# The line, a word that must be offered, and one that must not.
expect() {
    for shell in bash zsh fish; do
        offered=$("offers_$shell" "$1")
        if ! echo "$offered" | grep -qx -e "$2" || echo "$offered" | grep -qx -e "$3"; then
            echo "$shell: '$1' should offer $2 and not $3, but offers: $offered" >&2
            status=1
        fi
    done
}

expect 'bankviz re' report export
expect 'bankviz transp' transpose report
expect 'bankviz own-' own-kernel.cu transpose
expect 'bankviz report transp' transpose own-kernel.cu
expect 'bankviz report --' --json --format
expect 'bankviz export transpose --' --format --json
expect 'bankviz export --format ' svg own-kernel.cu
expect 'bankviz export --format=ca' cast cuda
expect 'bankviz --arch ' hopper transpose
expect 'bankviz --theme li' light dark
expect 'bankviz report -I ' headers own-kernel.cu
expect 'bankviz list ' archs own-kernel.cu
exit "$status"
