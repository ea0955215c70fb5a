package main

import (
	"fmt"
	"net"
	"time"
)

// startCluster starts a development server and the job's workers, which end with the trial.
func startCluster(t *trial) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	t.env = append(t.env, "TEMPORAL_VERSION_CHECK_DISABLED=1")
	if err := t.background(temporal, fmt.Sprintf("server start-dev --headless --ip 127.0.0.1 --port %d", address.Port)); err != nil {
		return err
	}
	for end := time.Now().Add(time.Minute); ; time.Sleep(100 * ms) {
		if _, err := t.run(temporal, command{line: "workflow count --address " + address.String()}); err == nil {
			break
		} else if time.Now().After(end) || t.ctx.Err() != nil {
			return err
		}
	}
	for range t.job.workers {
		if err := t.background(cli, "worker --temporal-address "+address.String()); err != nil {
			return err
		}
	}
	t.cluster = address.String()
	return nil
}

func (t *trial) background(r route, line string) error {
	cmd, err := t.command(r, line)
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		// Either fails only if the program has already ended.
		t.cleanups = append(t.cleanups, func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	}
	return err
}
