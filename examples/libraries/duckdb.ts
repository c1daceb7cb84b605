// Only a file in this folder finds what is installed here.
export * from '@duckdb/node-api';
