export const documents = (...parts: string[]) => parts.join('---\n');

export const configMap = (name: string, data: Record<string, string> = { colour: 'blue' }) => `\
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
data:
${Object.entries(data)
  .map(([key, value]) => `  ${key}: ${JSON.stringify(value)}\n`)
  .join('')}`;

export const deployment = (
  name: string,
  { image = `${name}:1`, replicas = 2, app = name } = {},
) => `\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${app}
  template:
    metadata:
      labels:
        app: ${app}
    spec:
      containers:
        - name: main
          image: ${image} # pinned
`;

export const service = (name: string, port: number) => `\
apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${name}
  ports:
    - port: ${port}
`;

export const secret = (name: string, password: string) => `\
apiVersion: v1
kind: Secret
metadata:
  name: ${name}
stringData:
  password: ${password}
`;

/** A front end over a leader and its followers. */
export const guestbook = (image = 'frontend:1') =>
  documents(
    deployment('frontend', { image, replicas: 3 }),
    service('frontend', 80),
    deployment('store-leader', { replicas: 1 }),
    service('store-leader', 6379),
    deployment('store-follower'),
    service('store-follower', 6379),
  );
