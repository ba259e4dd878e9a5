# Push a tag vX.Y.Z that matches the version in deno.json.
# The secret HOMEBREW_TAP_TOKEN must be able to push to the tap that lib/base/repository.ts names.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    outputs:
      tap: ${{ steps.names.outputs.tap }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - name: Check the tag and the repository's address
        id: names
        run: npx -y deno run -A scripts/check_tag.ts "$GITHUB_REF_NAME" "$GITHUB_REPOSITORY" >>"$GITHUB_OUTPUT"
      - run: .ci/run

  build:
    name: ${{ matrix.target }}
    needs: check
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      matrix:
        include:
          - { target: linux-x64, os: ubuntu-latest }
          - { target: linux-arm64, os: ubuntu-24.04-arm }
          - { target: linux-x64-musl, os: ubuntu-latest }
          - { target: linux-arm64-musl, os: ubuntu-24.04-arm }
          - { target: darwin-x64, os: macos-15-intel }
          - { target: darwin-arm64, os: macos-latest }
          - { target: windows-x64, os: windows-latest }
    env:
      TARGET: ${{ matrix.target }}
      HANDBACK_TEST_TARGET: dist/unpacked/handback${{ matrix.target == 'windows-x64' && '.exe' || '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - run: npx -y deno task release --target "$TARGET"
      - name: Unpack the archive
        run: |
          mkdir dist/unpacked
          if [ "$RUNNER_OS" = Windows ]; then
            unzip -q dist/release/*.zip -d dist/unpacked
          else
            tar -xzf dist/release/*.tar.gz -C dist/unpacked
          fi
      - name: Check its signature
        if: runner.os == 'macOS'
        run: codesign --verify --strict dist/unpacked/handback
      - name: Run the black-box suite against it
        if: ${{ !endsWith(matrix.target, '-musl') }}
        run: npx -y deno test -A --no-check --parallel tests/blackbox tests/platforms/windows_test.ts
      - name: Run the black-box suite against it on Alpine
        if: endsWith(matrix.target, '-musl')
        run: >-
          docker run --rm --volume "$PWD:/repo" --workdir /repo --env HANDBACK_TEST_TARGET --entrypoint sh
          denoland/deno:alpine -c 'apk add git libstdc++ && deno test -A --no-check --parallel tests/blackbox'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/release/handback-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - uses: actions/download-artifact@v8
        with:
          path: dist/release
          merge-multiple: true
      - run: npx -y deno task release --index-only
      - uses: actions/attest-build-provenance@v4
        with:
          subject-path: dist/release/*
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

  tap:
    needs: [check, publish]
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ needs.check.outputs.tap }}
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
      - name: Update the formula
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern handback.rb --dir Formula --clobber
          git add Formula/handback.rb
          git diff --cached --quiet && exit
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit -m "Update handback to $GITHUB_REF_NAME"
          git push
