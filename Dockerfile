FROM python:3.13-slim

COPY pyproject.toml requirements.lock README.md LICENSE /src/
COPY bot /src/bot
COPY recommender /src/recommender
COPY migrations /src/migrations
RUN pip install --no-cache-dir -c /src/requirements.lock /src \
    && useradd --uid 10001 --create-home movienight \
    && install -d -o movienight -m 700 /data

USER 10001
ENV MOVIENIGHT_DATA=/data
WORKDIR /data
VOLUME /data
ENTRYPOINT ["movienight"]
