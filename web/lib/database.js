// What this browser keeps that only IndexedDB can hold: its key, and the handles of folders.

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
export const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** A database's one store, in a new transaction. @param {string} database @param {string} store @returns {Promise<IDBObjectStore>} */
export async function openStore(database, store) {
  const opening = indexedDB.open(database, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(store);
  return (await done(opening)).transaction(store, "readwrite").objectStore(store);
}
