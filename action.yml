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
    description: Flags for skillcat lint, one word on each line
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SKILLCAT_PATHS: ${{ inputs.paths }}
        SKILLCAT_ARGS: ${{ inputs.args }}
      run: |
        words=()
        while IFS= read -r word; do
          if [ -n "$word" ]; then words+=("$word"); fi
        done <<<"$SKILLCAT_ARGS"$'\n--\n'"$SKILLCAT_PATHS"
        # From its own folder, so that the repository's packages cannot stand in for Deno.
        deno=$(cd "$GITHUB_ACTION_PATH" && npx -y deno@2.9.6 eval 'console.log(Deno.execPath())')
        lint() {
          "$deno" run --quiet -A --config "$GITHUB_ACTION_PATH/deno.json" \
            "$GITHUB_ACTION_PATH/cli.ts" lint --format "$1" "${words[@]}"
        }
        lint markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        lint github
