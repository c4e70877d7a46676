"""Asks real shells for the completions of some lines. `share` is an installed data directory."""

import subprocess

BASH = r"""
. /usr/share/bash-completion/bash_completion
for file in "$0"/bash-completion/completions/*; do . "$file"; done
compopt() { :; }
for COMP_LINE; do
  read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
  [[ $COMP_LINE = *' ' ]] && COMP_WORDS+=('')
  COMP_POINT=${#COMP_LINE} COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
  "_${COMP_WORDS[0]//-/_}"
  echo "${COMPREPLY[*]}"
done
"""

FISH = r"""
set -p fish_complete_path $argv[1]/fish/vendor_completions.d
for line in $argv[2..]
    echo (complete -C $line | string split -f 1 \t | string replace -r '^--.*=' '')
end
"""

# zsh completes only in its line editor, so that runs on a terminal and notes what is added to the matches.
ZSH_EDITOR = r"""
fpath=($SHARE/zsh/site-functions $fpath)
autoload compinit && compinit -u -D
compadd() {
  local -a found
  (( ${@[(I)-[ODA]]} )) || { builtin compadd -O found "$@"; offered+=($found) }
  builtin compadd "$@"
}
report() { offered=(); _main_complete; compstate[list]= compstate[insert]=; print "\nOFFERED $offered" }
zle -C report complete-word report
bindkey -e '^I' report
"""
ZSH = r"""
zmodload zsh/zpty
export SHARE=$0 EDITOR_SETUP=$1
shift
zpty shell zsh -f -i
zpty -w shell 'eval $EDITOR_SETUP; print RE""ADY'
zpty -r shell output '*READY*'
for line; do
  zpty -w -n shell $'\C-u'"$line"$'\t'
  zpty -r shell output $'*OFFERED *\n'
  print -r -- "${${output##*OFFERED }%%$'\r'*}"
done
zpty -d shell
"""


def complete(shell, share, lines, **options):
    command = {
        "bash": ["bash", "--norc", "-c", BASH, share],
        "fish": ["fish", "--no-config", "-c", FISH, share],
        "zsh": ["zsh", "-f", "-c", ZSH, share, ZSH_EDITOR],
    }[shell]
    output = subprocess.check_output([*command, *lines], text=True, timeout=120, **options)
    return [set(line.split()) for line in output.splitlines()]
