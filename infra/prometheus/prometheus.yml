global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: unchart
    authorization:
      credentials_file: /secrets/api-key
    # Docker's DNS has an address for each replica.
    dns_sd_configs:
      - names: [api]
        type: A
        port: 8080
      - names: [intake, sampler, aggregator]
        type: A
        port: 9464
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: role
