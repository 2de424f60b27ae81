apiVersion: 1
providers:
  - name: unchart
    type: file
    options:
      path: /etc/grafana/dashboards
