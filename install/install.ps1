# Installs or upgrades handback, in Windows PowerShell 5.1 or PowerShell 7:
#   irm @REPOSITORY_URL@/releases/latest/download/install.ps1 | iex
#
# $env:HANDBACK_VERSION      a version such as 1.2.3; default: the latest
# $env:HANDBACK_INSTALL_DIR  default: %LOCALAPPDATA%\Programs\handback
# $env:HANDBACK_BASE_URL     a mirror: the address of a folder with the archives and SHA256SUMS
#
# As one block, a script that was cut short does nothing, and no setting leaks into the caller's session.
& {
  $ErrorActionPreference = 'Stop'
  # The progress bar slows a download tenfold in Windows PowerShell.
  $ProgressPreference = 'SilentlyContinue'

  # Not `exit`, which would close the user's window.
  function Fail($cause) { throw "handback was not installed: $cause" }

  function Download($name) {
    try {
      $client = New-Object Net.WebClient
      $client.DownloadFile("$base/$name", [IO.Path]::Combine($work, $name))
    } catch {
      Fail "could not download $base/$name. Check the connection, and that this version exists. $_"
    }
  }

  # Windows cannot overwrite a program that is running, but it can rename it.
  function Replace($new, $exe) {
    $old = "$exe.old-$id"
    if ([IO.File]::Exists($exe)) { [IO.File]::Move($exe, $old) }
    try {
      [IO.File]::Move($new, $exe)
    } catch {
      if ([IO.File]::Exists($old)) { [IO.File]::Move($old, $exe) }
      Fail "could not replace $exe. $_"
    }
    # One that is still running goes at the next upgrade.
    foreach ($file in [IO.Directory]::GetFiles($dir, 'handback.exe.old-*')) {
      Remove-Item -LiteralPath $file -Force -ErrorAction SilentlyContinue
    }
  }

  $version = "$env:HANDBACK_VERSION" -replace '^(v|latest$)'
  $release = if ($version) { "download/v$version" } else { 'latest/download' }
  $base = if ($env:HANDBACK_BASE_URL) { $env:HANDBACK_BASE_URL.TrimEnd('/') } else { "@REPOSITORY_URL@/releases/$release" }
  $dir = $env:HANDBACK_INSTALL_DIR
  if (-not $dir) {
    if (-not $env:LOCALAPPDATA) { Fail "this script is for Windows. Elsewhere: curl -fsSL $base/install.sh | sh" }
    $dir = [IO.Path]::Combine($env:LOCALAPPDATA, 'Programs', 'handback')
  }
  $dir = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($dir).TrimEnd('\', '/')
  # Windows on Arm runs the x64 build.
  $archive = 'handback-windows-x64.zip'
  $id = [Guid]::NewGuid().ToString('N')
  $work = [IO.Path]::Combine([IO.Path]::GetTempPath(), "handback-$id")
  $staged = [IO.Path]::Combine($dir, "handback-new-$id.exe")
  $exe = [IO.Path]::Combine($dir, 'handback.exe')
  $isUpgrade = [IO.File]::Exists($exe)

  # Older Windows does not offer TLS 1.2 unless it is asked to. 0 leaves the choice to a newer one.
  if ([int][Net.ServicePointManager]::SecurityProtocol -ne 0) {
    [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor 3072
  }

  $null = [IO.Directory]::CreateDirectory($work)
  try {
    Write-Host "Downloading $base/$archive"
    Download 'SHA256SUMS'
    Download $archive
    $zip = [IO.Path]::Combine($work, $archive)
    $sum = (Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash
    if ([IO.File]::ReadAllLines([IO.Path]::Combine($work, 'SHA256SUMS')) -notcontains "$sum  $archive") {
      Fail "$archive does not match SHA256SUMS, so it is damaged or was altered. Try again."
    }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    [IO.Compression.ZipFile]::ExtractToDirectory($zip, $work)
    try {
      $null = [IO.Directory]::CreateDirectory($dir)
      [IO.File]::Copy([IO.Path]::Combine($work, 'handback.exe'), $staged)
    } catch {
      Fail "could not write to $dir. Set HANDBACK_INSTALL_DIR to a folder of your own."
    }
    $installed = try { & $staged --version } catch { $null }
    if (-not $installed -or $LASTEXITCODE -ne 0) { Fail 'the new binary does not run on this system.' }
    if ($version -and $installed -ne "handback $version") { Fail "$base has $installed, not $version." }
    Replace $staged $exe
  } finally {
    foreach ($path in $work, $staged) { Remove-Item -LiteralPath $path -Recurse -Force -ErrorAction SilentlyContinue }
  }

  Write-Host "Installed $installed as $exe"
  if (("$env:PATH".Split([IO.Path]::PathSeparator) | ForEach-Object { $_.TrimEnd('\', '/') }) -notcontains $dir) {
    $entry = "'$([Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($dir));'"
    Write-Host "`n$dir is not on your PATH. These lines add it, for this window and for later ones:"
    Write-Host "  `$env:Path = $entry + `$env:Path"
    Write-Host "  [Environment]::SetEnvironmentVariable('Path', $entry + [Environment]::GetEnvironmentVariable('Path', 'User'), 'User')"
  }
  if ($isUpgrade) {
    Write-Host "`nYour hooks use it from now on. To check them: handback doctor"
  } else {
    Write-Host "`nNext: handback install; handback doctor"
  }
}
