package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"traybridge/daemon"
	"traybridge/internal/i18n"
	"traybridge/internal/rpc"
)

func newRemoteCommand() *cobra.Command {
	var asJSON bool
	command := newCommand("remote", "help.remote", "traybridge config set remote.listen 127.0.0.1:8787\ntraybridge remote", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			var overview daemon.RemoteOverview
			if err := callDaemon(ctx, daemon.MethodRemote, nil, &overview); err != nil {
				return err
			}
			if asJSON {
				return printJSON(overview)
			}
			overview.Print(os.Stdout)
			return nil
		})
	command.Flags().BoolVar(&asJSON, "json", false, i18n.T("flag.json"))
	command.AddCommand(
		newRemoteKeyCommand(),
		newCommand("link [ID]", "help.remote.link", "traybridge remote link 3f2a", cobra.MaximumNArgs(1), printAnswerLink),
		newCommand("test", "help.remote.test", "traybridge remote test", cobra.NoArgs, sendTestPush),
		newCommand("health", "help.remote.health", "traybridge remote health", cobra.NoArgs, checkListener),
	)
	return command
}

func newRemoteKeyCommand() *cobra.Command {
	var replace bool
	command := newCommand("key", "help.remote.key", "traybridge remote key\ntraybridge remote key --new", cobra.NoArgs,
		func(ctx context.Context, _ []string) error {
			if replace {
				return printFromDaemon(ctx, daemon.MethodRemoteNewKey, nil)
			}
			return printFromDaemon(ctx, daemon.MethodRemoteKey, nil)
		})
	command.Flags().BoolVar(&replace, "new", false, i18n.T("flag.remote.new"))
	return command
}

func printFromDaemon(ctx context.Context, method string, params any) error {
	var line string
	if err := callDaemon(ctx, method, params, &line); err != nil {
		return err
	}
	fmt.Println(line)
	return nil
}

func printAnswerLink(ctx context.Context, args []string) error {
	var find rpc.Find
	if len(args) > 0 {
		find.Prefix = args[0]
	}
	var found rpc.Found
	if err := callDaemon(ctx, rpc.MethodFind, find, &found); err != nil {
		return err
	}
	return printFromDaemon(ctx, daemon.MethodRemoteLink, rpc.Poll{ID: found.Question.ID})
}

func sendTestPush(ctx context.Context, _ []string) error {
	var reports []daemon.PushReport
	err := callDaemon(ctx, daemon.MethodRemoteTest, nil, &reports)
	for _, report := range reports {
		output := os.Stdout
		if report.Problem != nil {
			output, err = os.Stderr, exitStatus(1)
		}
		report.Print(output, "push.test_sent")
	}
	return err
}

// checkListener is a container's health check, so it never starts a daemon.
func checkListener(ctx context.Context, _ []string) error {
	client, err := newClient()
	if err != nil {
		return err
	}
	defer client.Close()
	if _, err := client.Dial(ctx); err != nil {
		return err
	}
	var overview daemon.RemoteOverview
	switch err := client.Call(ctx, daemon.MethodRemote, nil, &overview); {
	case err != nil:
		return err
	case overview.Problem != nil:
		return i18n.NewError(overview.Problem.Key, overview.Problem.Args...)
	case overview.Address == "":
		return i18n.NewError("remote.advice.off")
	}
	if err := probe(overview.LocalURL + "/healthz"); err != nil {
		return i18n.NewError("remote.unhealthy", "cause", err)
	}
	return nil
}

// probe sends and learns nothing secret, and the certificate names the public host, not this address.
func probe(address string) error {
	direct := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := (&http.Client{Transport: direct, Timeout: 4 * time.Second}).Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}
