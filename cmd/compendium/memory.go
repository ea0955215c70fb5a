package main

import _ "compendium/internal/gcpace" // fewer collections in small commands, and less memory in large ones
