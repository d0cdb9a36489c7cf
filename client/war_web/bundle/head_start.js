"use strict";(()=>{var o=e=>new URL(e,location.origin+location.pathname).href;var r="warSpareSocket",t=e=>Reflect.set(globalThis,r,e);function n(){let e=Reflect.get(globalThis,r);return t(null),e&&e.readyState<=WebSocket.OPEN?e:new WebSocket(o("ws").replace("http","ws"),"war.v1\
.json")}t(n());})();
