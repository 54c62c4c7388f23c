import { readManifest } from '../../src/index.ts';

export function readOne(text: string) {
  const { objects, diagnostics } = readManifest([{ text }]);
  if (!objects[0]) throw new Error(`Unreadable: ${JSON.stringify(diagnostics)}`);
  return objects[0];
}

/** A CRD that uses every feature of a schema that the checker knows. */
export const widgetCrd = (group: string) => String.raw`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.${group}}
spec:
  group: ${group}
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [size, tier]
            properties:
              size: {type: integer, minimum: 1, maximum: 10, exclusiveMaximum: true}
              tier: {type: string, default: free, enum: [free, paid]}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true}
              serial: {type: integer, format: int64, minimum: 0}
              enabled: {type: boolean}
              country: {type: string, minLength: 2, maxLength: 2}
              slug: {type: string, pattern: '^(?i)[[:alpha:]]+\z'}
              slow: {type: string, pattern: '^(a+)+$'}
              both: {type: string, allOf: [{minLength: 2}, {pattern: '^x'}]}
              since: {type: string, format: date-time}
              note: {type: string, nullable: true}
              port: {x-kubernetes-int-or-string: true}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              empty: {type: object}
              open:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  closed: {type: object, properties: {known: {type: string}}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
              limits: {type: object, maxProperties: 2, additionalProperties: {type: integer}}
              tags: {type: array, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [number, protocol]
                items:
                  type: object
                  required: [number]
                  properties:
                    number: {type: integer}
                    protocol: {type: string, default: TCP}
          status:
            type: object
            required: [phase]
            properties:
              phase: {type: string, enum: [Ready]}
              count: {type: integer}
              port: {x-kubernetes-int-or-string: true}
`;

export const widget = (group: string) => `
apiVersion: ${group}/v1
kind: Widget
metadata: {name: sample, labels: {app: web}, finalizers: [example.com/keep]}
spec:
  size: 3
  tier: paid
  ratio: 0.5
  serial: 9007199254740993
  enabled: true
  country: "😀😀"
  slug: Abc
  both: xy
  since: "2024-01-01T00:00:00Z"
  note: null
  port: http
  anything: {a: [1]}
  empty: {}
  open: {extra: 1, closed: {known: a}}
  template: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a: b}}, spec: {x: 1}}
  limits: {a: 1, b: 2}
  tags: [a, b, c]
  ports: [{number: 80}, {number: 80, protocol: UDP}]
status: {phase: Ready, count: 1, port: 1}
`;

export const builtIns = {
  deployments: `
apiVersion: apps/v1
kind: Deployment
metadata: {name: sample, annotations: {a: b}}
spec:
  replicas: 2
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      tolerations: [{key: a, operator: Exists, effect: NoSchedule}]
      containers:
      - name: web
        image: web:1
        args: [a, a]
        env: [{name: A, value: a}]
        ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]
        resources: {limits: {cpu: 0.5, memory: 1Gi}}
status: {replicas: 1, conditions: [{type: A, status: "True", lastUpdateTime: "2024-01-01T00:00:00Z"}]}
`,
  secrets: `
apiVersion: v1
kind: Secret
metadata: {name: sample}
data: {a: YQ==}
stringData: {b: b}
`,
  services: `
apiVersion: v1
kind: Service
metadata: {name: sample}
spec: {type: ClusterIP, selector: {a: b}, ports: [{port: 80, targetPort: http}]}
`,
  controllerrevisions: `
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: sample}
revision: 1
data: {free: form}
`,
};
