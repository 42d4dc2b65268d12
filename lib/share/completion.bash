# Bash completion for Impasto's tools. It knows only what each says in its --help, and is installed
# under every tool's name.

# Prints LETTER, NAME, ARGUMENT and HELP, with tabs between, for each option of a tool. A script may
# borrow options, on a line such as `For splat-taa: --bloom and -f.`
_impasto_options() {
    local line borrowed letter name rest
    local row='^  (-.,|   ) (--[a-z-]+)( [^ ]+)?( +(.*))?$' loan='^For ([a-z-]+): (.*)'
    while IFS= read -r line; do
        if [[ $line =~ $row ]]; then
            letter=${BASH_REMATCH[1]//[, ]/} rest=${BASH_REMATCH[3]# }
            printf '%s\t%s\t%s\t%s\n' "${letter:-none}" "${BASH_REMATCH[2]}" "${rest:-none}" \
                "${BASH_REMATCH[5]}"
        elif [[ $line =~ $loan ]]; then
            borrowed=" ${BASH_REMATCH[2]//[,.]/} "
            _impasto_options "${1%"${1##*/}"}${BASH_REMATCH[1]}" | while read -r letter name rest; do
                [[ $borrowed != *" $letter "* && $borrowed != *" $name "* ]] \
                    || printf '%s\t%s\t%s\n' "$letter" "$name" "$rest"
            done
        fi
    done < <("$1" --help 2>/dev/null)
}

# The words that an argument may be: those of `a|b`, or those that stand alone in a device's help.
_impasto_choices() {
    case $1 in
    *\|*) echo "${1//|/ }" ;;
    DEVICE) tr , '\n' <<<"${2% (*}" | sed -nE 's/^ *(or )?([a-z]+)$/\2/p' ;;
    esac
}

# With no reply, bash completes a file's name.
_impasto() {
    local word=$2 option=$3 letter name argument help words=
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && word=
    while IFS=$'\t' read -r letter name argument help; do
        if [[ $option == -* && ($option == "$letter" || $option == "$name") && $argument != none ]]; then
            [[ $argument == FILE ]] && return
            words=$(_impasto_choices "$argument" "$help")
            compopt +o default 2>/dev/null
            break
        fi
        [[ $word == -* ]] && words+=" $name"
    done <<<"$(_impasto_options "${1/#\~\//$HOME/}")"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _impasto "${BASH_SOURCE[0]##*/}"
