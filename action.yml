name: skillcat lint
description: Audits agent skills, annotates the findings, and writes a job summary
branding:
  icon: check-circle
  color: orange
inputs:
  paths:
    description: Skills directories, one on each line. By default they are found.
    default: ""
  args:
    description: Flags for skillcat lint, with spaces or lines between. A value with spaces goes on a line of its own.
    default: ""
  base:
    description: A git revision. Only what has broken since then is reported. Check out with fetch-depth 0.
    default: ""
  check:
    description: With "true", the job also fails unless "skillcat init --check" passes. Use the release of the action that wrote the hook.
    default: "false"
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SKILLCAT_PATHS: ${{ inputs.paths }}
        SKILLCAT_ARGS: ${{ inputs.args }}
        SKILLCAT_BASE: ${{ inputs.base }}
        SKILLCAT_CHECK: ${{ inputs.check }}
      run: |
        words=()
        if [ -n "$SKILLCAT_BASE" ]; then words+=("--base=$SKILLCAT_BASE"); fi
        while IFS= read -r line; do
          # A line that starts with a flag may have more words. One --flag=value stays whole.
          if [[ $line == -* && ! $line =~ ^--[a-z-]+=([^[:space:]]|[[:space:]][^-])*$ ]]; then
            read -ra parts <<<"$line"
            words+=("${parts[@]}")
          elif [ -n "$line" ]; then words+=("$line"); fi
        done <<<"$SKILLCAT_ARGS"
        words+=(--)
        while IFS= read -r line; do
          if [ -n "$line" ]; then words+=("$line"); fi
        done <<<"$SKILLCAT_PATHS"
        # From its own folder, so that the repository's packages cannot stand in for Deno.
        deno=$(cd "$GITHUB_ACTION_PATH" && npx -y deno@2.9.6 eval 'console.log(Deno.execPath())')
        skillcat() {
          "$deno" run --quiet -A --config "$GITHUB_ACTION_PATH/deno.json" \
            "$GITHUB_ACTION_PATH/cli.ts" "$@"
        }
        status=0
        case $SKILLCAT_CHECK in
          true) skillcat init --check || status=$? ;;
          false | "") ;;
          *) echo '::error::The input "check" must be true or false' && exit 2 ;;
        esac
        skillcat lint --format markdown "${words[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        skillcat lint --format github "${words[@]}" || status=$?
        exit "$status"
