import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const ignore = (): void => {};

/** A network between two programs on loopback, which can be made to fail. */
export class Link {
  /** Where new connections go. Those that are open stay where they are, as when a DNS name changes. */
  targetPort: number;
  readonly #sockets = new Set<Socket>();
  readonly #server;
  #isCut = false;

  constructor(targetPort: number) {
    this.targetPort = targetPort;
    this.#server = createServer({ noDelay: true }, (near) => {
      if (this.#isCut) return void near.destroy();
      const far = connect({ port: this.targetPort, host: "127.0.0.1", noDelay: true });
      this.#join(near, far);
      this.#join(far, near);
    });
  }

  #join(from: Socket, to: Socket): void {
    this.#sockets.add(from);
    from.on("error", ignore).on("close", () => {
      this.#sockets.delete(from);
      to.destroy();
    });
    from.pipe(to);
  }

  /** Gives the port to connect to. */
  async open(): Promise<number> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return (this.#server.address() as AddressInfo).port;
  }

  /** Drops every connection, and refuses new ones until `mend`. */
  cut(): void {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend(): void {
    this.#isCut = false;
  }

  /** The open connections stay open and never carry another byte, as when a firewall forgets them. */
  silence(): void {
    for (const socket of this.#sockets) socket.unpipe().resume();
  }

  close(): void {
    this.cut();
    this.#server.close();
  }
}
