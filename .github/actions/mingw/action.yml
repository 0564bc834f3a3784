name: MinGW-w64
description: Installs the compiler that docs/platforms.md gives to Windows users

runs:
  using: composite
  steps:
    - id: msys2
      uses: msys2/setup-msys2@v2
      with:
        msystem: UCRT64
        install: mingw-w64-ucrt-x86_64-gcc
    - shell: pwsh
      run: Add-Content $env:GITHUB_PATH '${{ steps.msys2.outputs.msys2-location }}\ucrt64\bin'
