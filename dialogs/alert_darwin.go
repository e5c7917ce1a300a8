package dialogs

func command(prompt Prompt) (program, error) { return alertProgram("/usr/bin/osascript", prompt) }

func interpret(_ Prompt, output string, status int) (Result, error) {
	return formResult("osascript", output, status)
}
