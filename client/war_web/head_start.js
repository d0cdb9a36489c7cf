// Stands inside index.html, so that the socket opens while the rest of the page is on its way.

import { keepSpare, takeSocket } from "./core/socket.js";

keepSpare(takeSocket());
