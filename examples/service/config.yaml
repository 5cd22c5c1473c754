# The service's configuration. offsetlab check fills in the braces for each instance.
kafka:
  brokers: [{brokers}]
  topic: "{topic}"
  group: "{group}"
  commit_interval: 1s
# Without TLS the harness sees which write holds which id. The user, password
# and database come from PGUSER, PGPASSWORD and PGDATABASE.
database: "postgres://{sink:db}?sslmode=disable&search_path=trial{trial}"
health: "127.0.0.1:{port:health}"
workers: 4
