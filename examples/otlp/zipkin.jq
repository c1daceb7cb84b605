# Turns a line of OTLP spans into Zipkin's JSON, for a Jaeger that is too old to take OTLP.
def tags: map({ key, value: (first(.value[]) // "" | tostring) }) | from_entries;
def micros: .[:-3] | tonumber;

[
  .resourceSpans[]
  | (.resource.attributes | tags) as $resource
  | .scopeSpans[].spans[]
  | {
      traceId,
      id: .spanId,
      parentId: .parentSpanId,
      name,
      kind: (if .kind == 2 then "SERVER" else null end),
      timestamp: (.startTimeUnixNano | micros),
      duration: ((.endTimeUnixNano | micros) - (.startTimeUnixNano | micros)),
      localEndpoint: { serviceName: $resource["service.name"] },
      tags: ($resource + (.attributes | tags))
    }
  | del(.[] | nulls)
]
