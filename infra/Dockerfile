FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# SVG inputs need a font to draw their text with.
RUN apt-get update \
  && apt-get install -y --no-install-recommends fontconfig fonts-dejavu-core \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node /data /secrets
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
COPY infra/with-key.sh /usr/local/bin/with-key
USER node
ENV NODE_ENV=production UNCHART_DATA=/data
ENTRYPOINT ["with-key", "/secrets/api-key", "node", "/app/dist/unchart.js"]
CMD ["--help"]
