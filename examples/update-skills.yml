# Copy to .github/workflows/. Each week it opens, or refreshes, one pull request with the updates.
# In the repository's settings, allow GitHub Actions to create pull requests.
name: Update skills

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions: {}

concurrency: update-skills

jobs:
  # This job fetches what others wrote, so its token can only read.
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.update.outputs.changed }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm install -g ./tools/skillyard-0.3.0.tgz # from `npm run release`
      - id: update
        # --yes leaves the approval of new powers to whoever reviews the pull request.
        run: |
          skillyard update --yes
          mkdir "$RUNNER_TEMP/update"
          skillyard diff --format markdown > "$RUNNER_TEMP/update/body.md"
          skillyard diff --json > "$RUNNER_TEMP/diff.json"
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/update/changes.patch"
          if [ -s "$RUNNER_TEMP/update/changes.patch" ]; then
            changed=$(node -p 'const { changed, warnings } = require(process.argv[1]); changed || warnings.length > 0' "$RUNNER_TEMP/diff.json")
            echo "changed=$changed" >> "$GITHUB_OUTPUT"
          fi
      - if: steps.update.outputs.changed == 'true'
        uses: actions/upload-artifact@v7
        with:
          name: update
          path: ${{ runner.temp }}/update
          retention-days: 1

  propose:
    needs: update
    if: needs.update.outputs.changed == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: update
          path: ${{ runner.temp }}/update
      - env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: skillyard/update
        run: |
          git apply --index --whitespace=nowarn "$RUNNER_TEMP/update/changes.patch"
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --message 'Update skills'
          git push --force origin "HEAD:refs/heads/$BRANCH"
          # A fork may have a branch of the same name.
          number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$RUNNER_TEMP/update/body.md"
          else
            gh pr create --head "$BRANCH" --base "$GITHUB_REF_NAME" --title 'Update skills' --body-file "$RUNNER_TEMP/update/body.md"
          fi
