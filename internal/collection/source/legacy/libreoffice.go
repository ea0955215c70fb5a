package legacy

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"compendium/internal/collection/source/content"
)

const maxTime = 2 * time.Minute

// settings turn off macros and the updating of links. LibreOffice fetches the linked pictures of a Word
// file whatever those say, so its list of the kinds of address that it can open is replaced too.
const settings = `<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="MacroSecurityLevel"><value>3</value></prop>
<prop oor:name="DisableActiveContent"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>0</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Content/Update"><prop oor:name="Link"><value>1</value></prop></item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">%s</node></node></item>
</oor:items>`

// localProviders open files, and the parts of files and of LibreOffice itself. None can reach the network.
func localProviders() (nodes string) {
	for _, p := range [][2]string{
		{"file", "File"}, {"vnd.sun.star.pkg", "Package"}, {"vnd.sun.star.zip", "Package"}, {"vnd.sun.star.expand", "Expand"}, {"vnd.sun.star.tdoc", "TransientDocuments"},
	} {
		nodes += fmt.Sprintf(`<node oor:name="%[1]s" oor:op="replace"><prop oor:name="URLTemplate"><value>%[1]s</value></prop><prop oor:name="Arguments"><value/></prop>
<prop oor:name="ServiceName"><value>com.sun.star.ucb.%[2]sContentProvider</value></prop></node>`, p[0], p[1])
	}
	return nodes
}

// running bounds the copies of LibreOffice, each of which takes some hundred megabytes.
var running = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(2) })

// Installed reports whether LibreOffice can be found.
func Installed() bool {
	_, err := findProgram()
	return err == nil
}

func findProgram() (string, error) {
	for _, name := range []string{
		"soffice", "libreoffice", "/Applications/LibreOffice.app/Contents/MacOS/soffice", os.Getenv("ProgramFiles") + `\LibreOffice\program\soffice.com`,
	} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", needsProgram("an old Office format or RTF; install LibreOffice to read it, or save it as DOCX, XLSX or PPTX")
}

func needsProgram(reason string) error {
	return &content.UnreadableError{Reason: reason, NeedsProgram: true}
}

var errCannotRun = needsProgram("LibreOffice could not run, as in a sandbox that forbids sockets or temporary files; run outside it, or save the file as DOCX, XLSX or PPTX")

// convert runs LibreOffice in a folder of its own, where it sees none of the user's settings, open files or keys.
func convert(ctx context.Context, data []byte, how conversion) ([]byte, error) {
	program, err := findProgram()
	if err != nil {
		return nil, err
	}
	if err := running().Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer running().Release(1)
	dir, err := os.MkdirTemp("", "compendium-office-")
	if err != nil {
		return nil, errCannotRun
	}
	defer os.RemoveAll(dir)
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "user"), 0o700), os.WriteFile(filepath.Join(dir, "document"), data, 0o600),
		os.WriteFile(filepath.Join(dir, "user", "registrymodifications.xcu"), fmt.Appendf(nil, settings, localProviders()), 0o600)); err != nil {
		return nil, errCannotRun
	}
	limited, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	profile := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(dir), "/")}
	command := exec.CommandContext(limited, program, "-env:UserInstallation="+profile.String(),
		"--headless", "--norestore", "--infilter="+how.filter, "--convert-to", how.into, "document")
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "SystemRoot=" + os.Getenv("SystemRoot"), "HOME=" + dir, "TMPDIR=" + dir, "TEMP=" + dir, "LANG=C.UTF-8"}
	endWithChildren(command)
	err = command.Run()
	converted, missing := os.ReadFile(filepath.Join(dir, "document."+how.into))
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, content.Unreadable("not converted by LibreOffice within %v", maxTime)
	case err != nil:
		return nil, errCannotRun
	case missing != nil: // it exits with 0 whatever is wrong with the file
		return nil, needsProgram("not opened by LibreOffice: it is broken or encrypted, or Writer, Calc or Impress is not installed")
	}
	return converted, nil
}
