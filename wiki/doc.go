// Package wiki keeps a project's memory as an OKF bundle.
package wiki
