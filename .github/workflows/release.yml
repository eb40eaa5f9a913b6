# docs/install.md says what to set up first.
name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false

      - name: Check the tag, the address and the changelog
        run: |
          refuse() { echo "::error::$1"; exit 1; }
          version=$(jq -r .version package.json)
          [ "$GITHUB_REF_NAME" = "v$version" ] || refuse "The tag is not v$version, the version in package.json."
          [ "$(jq -r '.repository' package.json)" = "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" ] ||
            refuse "Set the repository in package.json to $GITHUB_SERVER_URL/$GITHUB_REPOSITORY."
          [ "$(grep -m 1 '^## ' CHANGELOG.md)" = "## $version" ] || refuse "CHANGELOG.md does not start with $version."

      - run: npm run setup
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test -- unit integration
      - run: npx vsce package --githubBranch "$GITHUB_REF_NAME"
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: kanzaki-review-*
          if-no-files-found: error

  # A job for each place, so that one that failed can be run again by itself.
  publish:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        to: [marketplace, open-vsx, npm]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          package-manager-cache: false

      - if: matrix.to == 'marketplace'
        uses: azure/login@v2
        with:
          client-id: ${{ vars.AZURE_CLIENT_ID }}
          tenant-id: ${{ vars.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - if: matrix.to == 'marketplace'
        run: npx --yes @vscode/vsce@3.9.2 publish --azure-credential --packagePath ./*.vsix

      - if: matrix.to == 'open-vsx'
        run: npx --yes ovsx@1.5.0 publish ./*.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}

      - if: matrix.to == 'npm'
        run: npm publish ./*.tgz --access public

  attach:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" kanzaki-review-* --notes "See CHANGELOG.md."
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
