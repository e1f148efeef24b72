# judgeaudit for a company. docs/operator.md says how to start it, and docs/settings.md what else
# can go into .env.

x-judgeaudit: &judgeaudit
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://judgeaudit:${POSTGRES_PASSWORD:?set it in .env}@postgres/judgeaudit
    REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    JUDGEAUDIT_URL: ${JUDGEAUDIT_URL:?set it in .env}
    JUDGEAUDIT_LOG_LEVEL: ${JUDGEAUDIT_LOG_LEVEL:-INFO}
    GRANIAN_HOST: 0.0.0.0
    GRANIAN_PORT: "8000"
  volumes:
    - keys:/data
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  postgres:
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_USER: judgeaudit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=200]
    shm_size: 256m
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, judgeaudit]
      interval: 5s
      retries: 20
    restart: unless-stopped

  # It only wakes workers, so it keeps nothing on disk.
  redis:
    image: redis:7
    user: redis
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

  migrate:
    <<: *judgeaudit
    command: judgeaudit migrate --no-input
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *judgeaudit
    command: >-
      granian --interface wsgi --workers 2 --blocking-threads 8 --backpressure 256
      --respawn-failed-workers --workers-kill-timeout 8 judgeaudit.wsgi:application
    ports:
      - ${JUDGEAUDIT_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client, os, sys;
          web = http.client.HTTPConnection('127.0.0.1', int(os.environ['GRANIAN_PORT']));
          web.request('GET', '/health/ready/');
          sys.exit(web.getresponse().status != 200)
      interval: 15s
      start_period: 30s

  # More of them: docker compose up -d --scale worker=3
  worker:
    <<: *judgeaudit
    command: celery --quiet -A judgeaudit worker --without-mingle --without-gossip
    stop_grace_period: 30s
    healthcheck:
      test: [CMD-SHELL, "celery -A judgeaudit inspect ping --timeout 10 -d celery@$$(hostname)"]
      interval: 60s
      timeout: 30s
      start_period: 30s

  beat:
    <<: *judgeaudit
    command: celery --quiet -A judgeaudit beat

volumes:
  database:
  keys:
