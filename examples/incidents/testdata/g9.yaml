about: The backend is down for longer than the exporter retries.
link: https://github.com/open-telemetry/opentelemetry-collector-contrib/issues/37136
topics: {orders: 1}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: fail, on: sink, before: output, for: 3s}
