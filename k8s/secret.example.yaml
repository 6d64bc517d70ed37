# Fill this in outside the repository and apply it, or have your secret store make it. Every key
# becomes an environment variable, so DRIFTGLASS_WEBHOOK_SECRET and AWS's keys can go here too.
apiVersion: v1
kind: Secret
metadata:
  name: driftglass
  namespace: driftglass
stringData:
  REDIS_PASSWORD: PASSWORD  # Letters and digits, as from `openssl rand -hex 24`.
  DRIFTGLASS_REDIS_URL: redis://:PASSWORD@redis:6379
  HF_TOKEN: ""
