# The deb and the rpm. packaging/dist.sh runs nfpm in a folder that holds the files named here.
name: traybridge
arch: ${ARCH}
version: ${VERSION}
section: devel
priority: optional
maintainer: The traybridge authors
license: MIT
description: |-
  Lets AI coding agents ask you instead of guessing
  A tray daemon keeps one queue of questions from every MCP client. You answer
  in a pop-up, an inbox window, a terminal or on a phone. After installing,
  each user runs "traybridge install" to set up their clients.
recommends:
  - zenity
  - xdg-utils
contents:
  - { src: traybridge, dst: /usr/bin/traybridge, file_info: { mode: 0755 } }
  - { src: mcp-shim, dst: /usr/bin/mcp-shim, file_info: { mode: 0755 } }
  - { src: share/applications/*, dst: /usr/share/applications/ }
  - { src: share/icons/hicolor, dst: /usr/share/icons/hicolor }
  - { src: completions/traybridge.bash, dst: /usr/share/bash-completion/completions/traybridge }
  - { src: completions/traybridge.fish, dst: /usr/share/fish/vendor_completions.d/traybridge.fish }
  - { src: completions/traybridge.zsh, dst: /usr/share/zsh/vendor-completions/_traybridge, packager: deb }
  - { src: completions/traybridge.zsh, dst: /usr/share/zsh/site-functions/_traybridge, packager: rpm }
  - { src: README.md, dst: /usr/share/doc/traybridge/README.md }
  - { src: docs, dst: /usr/share/doc/traybridge/docs }
  - { src: LICENSE, dst: /usr/share/doc/traybridge/copyright, packager: deb }
  - { src: LICENSE, dst: /usr/share/licenses/traybridge/LICENSE, type: license, packager: rpm }
