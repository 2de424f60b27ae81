import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { cache } from "./server.ts";
import { App } from "./shell/app.tsx";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/collection.css";
import "./styles/chart.css";
import "./styles/grid.css";
import "./styles/picture.css";

createRoot(document.getElementById("page")!).render(
  <QueryClientProvider client={cache}>
    <App />
  </QueryClientProvider>,
);
