// The house's own time and words, which come with the staff state.

import { sentence } from "./coup.js";

export let house = { time_zone: "UTC", misdeal_names: {} };

export const learnHouse = (state) => (house = state);

export const misdealName = (kind) => house.misdeal_names[kind] ?? sentence(kind);

const inHouseTime = (time, parts) => new Date(time).toLocaleString("en-GB", { timeZone: house.time_zone, ...parts });

export const timeOf = (time) => inHouseTime(time, { timeStyle: "medium" });
export const dateOf = (time) => inHouseTime(time, { dateStyle: "medium" });
export const zoneName = () => house.time_zone.replaceAll("_", " ");
