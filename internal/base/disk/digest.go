package disk

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is the SHA-256 of data in hexadecimal, by which saved bytes are known.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
