// The server's answer to a state: see run.go.

interface Handle {
  do: string;
  text: string;
  at: number;
  timed: boolean;
}

interface Answer {
  run: Run;
  offered: string[];
  faults?: Handle[];
  expects: boolean;
  text: string;
  link: string;
  file: string;
}
