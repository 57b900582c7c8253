# The five programs, on one volume. docs/deployment.md has the steps.
name: unshelve

x-program: &program
  init: true
  restart: unless-stopped
  volumes: [data:/data]
  environment: &environment
    UNSHELVE_SERVICE_TOKEN: ${UNSHELVE_SERVICE_TOKEN:?set it to a long random string, as from `openssl rand -hex 24`}

x-build: &build
  context: .
  dockerfile: deploy/Dockerfile

services:
  gateway:
    <<: *program
    build: { <<: *build, target: gateway }
    ports: ["${UNSHELVE_LISTEN:-127.0.0.1:8000}:8000"]
    environment:
      <<: *environment
      UNSHELVE_PUBLIC_URL: ${UNSHELVE_PUBLIC_URL:-}
      UNSHELVE_OUTGOING_HOSTS: ${UNSHELVE_OUTGOING_HOSTS:-}
      UNSHELVE_OUTGOING_PUBLIC: ${UNSHELVE_OUTGOING_PUBLIC:-}
      UNSHELVE_OCR_URL: http://ocr:8000
      UNSHELVE_POSTCORRECT_URL: http://postcorrect:8000
      UNSHELVE_LEXICON_URL: http://lexicon:8000
      UNSHELVE_SYNTH_URL: http://synth:8000
    depends_on:
      ocr: { condition: service_healthy }
      postcorrect: { condition: service_healthy }
      lexicon: { condition: service_healthy }
      synth: { condition: service_healthy }
  ocr:
    <<: *program
    build: { <<: *build, target: ocr, args: { LANGUAGES: "${UNSHELVE_LANGUAGES:-}" } }
  postcorrect:
    <<: *program
    build: { <<: *build, target: postcorrect }
  lexicon:
    <<: *program
    build: { <<: *build, target: lexicon }
    platform: linux/amd64 # pynini has wheels for no other.
  synth:
    <<: *program
    build: { <<: *build, target: synth }

volumes:
  data:
