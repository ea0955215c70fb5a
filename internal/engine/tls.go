package engine

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"time"

	"go.temporal.io/server/common/rpc/encryption"
)

// privateTLS guards the server's loopback ports, through which any local user
// could otherwise spend the key. Both ends must hold one certificate, which
// exists only in this process's memory.
type privateTLS struct{ server, client *tls.Config }

func newPrivateTLS() (privateTLS, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return privateTLS{}, err
	}
	template := &x509.Certificate{
		DNSNames: []string{clusterName},
		// Wide enough for a clock that is corrected during a run.
		NotBefore: time.Now().AddDate(-1, 0, 0), NotAfter: time.Now().AddDate(10, 0, 0),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return privateTLS{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return privateTLS{}, err
	}
	pool := x509.NewCertPool()
	pool.AddCert(leaf)
	identity := []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}}
	return privateTLS{
		server: &tls.Config{Certificates: identity, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert, MinVersion: tls.VersionTLS13},
		client: &tls.Config{Certificates: identity, RootCAs: pool, ServerName: clusterName, MinVersion: tls.VersionTLS13},
	}, nil
}

func (p privateTLS) GetInternodeServerConfig() (*tls.Config, error)           { return p.server, nil }
func (p privateTLS) GetFrontendServerConfig() (*tls.Config, error)            { return p.server, nil }
func (p privateTLS) GetInternodeClientConfig() (*tls.Config, error)           { return p.client, nil }
func (p privateTLS) GetFrontendClientConfig() (*tls.Config, error)            { return p.client, nil }
func (p privateTLS) GetRemoteClusterClientConfig(string) (*tls.Config, error) { return p.client, nil }

func (privateTLS) GetExpiringCerts(time.Duration) (expiring, expired encryption.CertExpirationMap, err error) {
	return nil, nil, nil
}
