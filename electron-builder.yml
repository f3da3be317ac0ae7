appId: app.spinney.desktop
productName: Spinney
artifactName: spinney-${version}-${os}-${arch}.${ext}
directories:
  buildResources: build
  output: dist
files:
  - bin/**
  - build/window-icon.png
  - out/**
  - '!node_modules/electron/**'
  - '!node_modules/**/{deps,src,third_party,vendor,doc}/**/*.{c,cc,cpp,h,hh,inc,md,S,asm}'
# Spinney switches Electron's archive support off, so that it can copy a project's own .asar files.
asar: false
# The native modules are Node-API, with prebuilds.
npmRebuild: false
electronLanguages: [en, en-US]
publish: null
mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
  hardenedRuntime: true
  entitlements: build/entitlements.mac.plist
  entitlementsInherit: build/entitlements.mac.plist
  # Without a reason to show, macOS refuses the request, or ends the program that made it.
  extendInfo:
    NSAppleEventsUsageDescription: A program in one of Spinney's terminals wants to control another app.
    NSMicrophoneUsageDescription: A program in one of Spinney's terminals wants to use the microphone.
    NSLocalNetworkUsageDescription: Spinney, or a program in one of its terminals, wants to reach another machine.
linux:
  category: Development
  # `spinney` is the command line.
  executableName: spinney-app
  maintainer: The Spinney project
  synopsis: Run many AI coding agents at once
  # No AppImage: it would unmount under the terminals that outlive the app.
  target: [deb, tar.gz]
deb:
  recommends: [git, gnome-keyring]
win:
  target: [nsis]
nsis:
  oneClick: false
  allowToChangeInstallationDirectory: true
