services:
  movienight:
    build: .
    env_file: .env
    environment:
      MOVIENIGHT_DATA: /data
    volumes:
      - data:/data
    init: true
    restart: unless-stopped
    # Discord resets a token after 1,000 logins in a day, and Docker restarts at once. So a failure waits first.
    command: ["--pause-on-failure", "120"]

volumes:
  data:
