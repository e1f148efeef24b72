FROM python:3.13-slim

# For PDF reports on texts in any script.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml requirements.txt README.md /src/
COPY judgeaudit /src/judgeaudit
COPY adjudication /src/adjudication
COPY reports /src/reports
COPY templates /src/templates
RUN pip install --no-cache-dir --constraint /src/requirements.txt /src

RUN useradd --uid 10001 --create-home judgeaudit && install -d -o judgeaudit -m 700 /data
USER judgeaudit
WORKDIR /home/judgeaudit
ENV JUDGEAUDIT_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8000
