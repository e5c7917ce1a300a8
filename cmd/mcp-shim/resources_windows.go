package main

import _ "traybridge/packaging/windows" // the manifest, so that an IDE opens no console for the shim
