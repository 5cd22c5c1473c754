about: The fifth record can never be handled.
link: https://github.com/open-telemetry/opentelemetry-collector-contrib/issues/18075
topics: {orders: 1}
traffic: [{records: 10, at: 0s, poison: 4}]
